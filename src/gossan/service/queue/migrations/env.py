"""Alembic runs this, on the connection that `Records` gives it."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"], version_table="gossan_version"
)
with context.begin_transaction():
    context.run_migrations()
