"""All that passes into a body: requests, and what it knows. And why a request may fail."""
