"""What both tabs are drawn with."""
