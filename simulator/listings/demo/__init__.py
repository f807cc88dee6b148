"""The fictional homes of Tokyo."""
