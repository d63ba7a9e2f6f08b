"""Drops what an upload's stored reading has replaced."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("webapp", "0007_upload_readings")]

    operations = [
        migrations.RemoveField("upload", name) for name in ("preview", "roles", "expected_names")
    ]
