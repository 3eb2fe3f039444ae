"""The assistant. It knows no chat platform and reads no environment."""
