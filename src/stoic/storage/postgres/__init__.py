"""The store in PostgreSQL. Importing any module of this package imports psycopg."""
