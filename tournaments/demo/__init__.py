"""What `tongist demo` sets up."""
