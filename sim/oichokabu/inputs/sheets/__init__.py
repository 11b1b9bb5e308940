"""Users' sheets, of every kind: CSV and other text, and workbooks."""
