"""What every service needs: locks, the journal, checks, times and reading a tournament."""
