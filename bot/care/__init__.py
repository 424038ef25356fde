"""What follows the advice: cases, alerts, check-ins, and the health workers' own conversation."""
