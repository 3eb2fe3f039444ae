"""What people chose to keep: preferences and subscriptions."""
