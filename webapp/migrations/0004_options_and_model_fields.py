"""Gives jobs their options as one value, and the fields and tiers of the model that scored them."""

from typing import Any

from django.db import migrations, models

# What every model of the earlier releases gave.
FIELDS = (
    "ffd_ms ffd_sd_ms trt_ms trt_sd_ms fix_prob expected_ms "
    "ffd_low_ms ffd_high_ms trt_low_ms trt_high_ms length zipf ipa"
).split()
TIERS = {
    **dict.fromkeys("da de el en es fi he hi it ko nl ru tr".split(), "measured"),
    "zh": "relative",
    **dict.fromkeys("ar ca cs et fr hu id nb pl pt ro sv uk".split(), "estimated"),
}


def describe_jobs(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("webapp", "Job").objects
    jobs.exclude(model_version="").update(model_fields=FIELDS, model_tiers=TIERS)
    started = jobs.exclude(predictor="")
    for language, predictor in list(started.values_list("chosen_language", "predictor").distinct()):
        alike = jobs.filter(chosen_language=language, predictor=predictor)
        alike.update(choices={"language": language, "predictor": predictor})


class Migration(migrations.Migration):
    dependencies = [("webapp", "0003_word_cost")]

    operations = [
        migrations.RenameModel("ScoredText", "TableText"),
        migrations.RenameIndex(
            "tabletext", "texts_in_order", old_name="webapp_scor_job_id_8f190a_idx"
        ),
        migrations.RenameIndex(
            "tabletext", "texts_by_time", old_name="webapp_scor_job_id_2c4e5b_idx"
        ),
        migrations.AddField("job", "choices", models.JSONField(default=dict)),
        migrations.AddField("job", "model_fields", models.JSONField(default=list)),
        migrations.AddField("job", "model_tiers", models.JSONField(default=dict)),
        migrations.AddField("room", "result", models.BinaryField(default=b"")),
        migrations.RunPython(describe_jobs),
    ]
