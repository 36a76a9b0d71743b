"""The two publications' measures, exactly as they are defined."""
