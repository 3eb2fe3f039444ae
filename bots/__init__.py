"""The process around the assistant: settings, platforms, delivery and operation."""
