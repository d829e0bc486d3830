"""From a query to what the demo page, a link and the API show of it."""
