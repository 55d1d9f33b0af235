"""The public classes and functions: tables and the caller's own ids outside, row numbers inside."""
