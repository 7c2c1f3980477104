"""What the routes accept and send. Limits on values are left to the services, which the admin shares."""
