from datetime import timedelta

from django.db import migrations
from django.utils import timezone


def post_unseen_decisions(apps, schema_editor):
    Line, Report = apps.get_model("inbox", "Line"), apps.get_model("moderation", "Report")
    database = schema_editor.connection.alias
    unseen = Report.objects.using(database).filter(
        told=False, reporter__isnull=False, case__decided_at__isnull=False
    )
    news = {
        (reporter, "appeal_answered" if kind == "appeal" else "report_handled")
        for reporter, kind in unseen.values_list("reporter", "case__kind")
    }
    expires_at = timezone.now() + timedelta(days=30)
    Line.objects.using(database).bulk_create(
        Line(user_id=reporter, kind_name=kind, subject=kind, expires_at=expires_at)
        for reporter, kind in news
    )


class Migration(migrations.Migration):
    dependencies = [("inbox", "0001_initial"), ("moderation", "0002_name_every_player")]

    operations = [
        migrations.RunPython(post_unseen_decisions, migrations.RunPython.noop),
        migrations.RemoveField(model_name="report", name="told"),
    ]
