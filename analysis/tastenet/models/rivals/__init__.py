"""What the rivals of the taste network share."""
