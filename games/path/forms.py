from django import forms


class TryForm(forms.Form):
    giving_up = forms.SlugField(max_length=12, required=False)  # The code of a match to abandon.
