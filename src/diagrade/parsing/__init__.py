"""From a picture to a Diagram."""
