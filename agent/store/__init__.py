"""What is kept on disk: each chat's history in history.db, and all else but the mailbox in store.db."""
