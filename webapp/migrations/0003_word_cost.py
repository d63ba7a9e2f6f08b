from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("webapp", "0002_fair_use_and_rooms")]

    operations = [
        migrations.AddField(
            model_name="job",
            name="word_cost",
            field=models.FloatField(db_default=1.0, default=1.0),
        ),
    ]
