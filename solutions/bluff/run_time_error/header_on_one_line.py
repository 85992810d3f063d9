"""Wrong: expects the five header values on one line."""

rows, columns, row, column, heading = input().split()
