"""What the page shows, as plain JSON. page/messages.d.ts describes each shape."""
