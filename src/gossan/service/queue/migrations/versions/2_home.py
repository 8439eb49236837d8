"""The home whose jobs the database holds, as one row."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table("gossan_home", sa.Column("id", sa.String(24), primary_key=True))
