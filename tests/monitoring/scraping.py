from prometheus_client.parser import text_string_to_metric_families

TOKEN = "a-token-for-prometheus"


def series_in(response):
    """By names such as "move_seconds_count accepted": the prefix is left off, and labels' values follow."""
    assert response.status_code == 200, response.text
    return {
        " ".join([sample.name.removeprefix("tongist_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }
