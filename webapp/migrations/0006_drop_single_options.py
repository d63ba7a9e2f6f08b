"""Drops the columns that `Job.choices` has replaced."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("webapp", "0005_named_columns")]

    operations = [
        migrations.RemoveField("job", "chosen_language"),
        migrations.RemoveField("job", "predictor"),
    ]
