"""A profile's browser, shown in the explorer's page. What the person types passes through and is never stored."""
