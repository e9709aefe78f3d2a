from collections import Counter

from django.apps import apps

from accounts import user_data
from accounts.models import User


def test_one_feature_answers_for_each_model_that_points_at_a_user():
    pointing = [
        model
        for model in apps.get_models()
        if any(field.related_model is User for field in model._meta.get_fields() if field.concrete)
    ]
    answered = [model for feature in user_data.features() for model in feature.models]
    assert Counter(answered) == Counter(pointing)
