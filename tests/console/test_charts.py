import random
from datetime import date, timedelta

from memory_service.admin.overview import Activity
from memory_service.console.charts import daily_chart


def period(figures):
    return {date(2026, 3, 1) + timedelta(n): day for n, day in enumerate(figures)}


def test_bars_stack_in_proportion_and_stay_inside_the_plot():
    rng = random.Random(8)
    for _ in range(100):
        most = 10 ** rng.randint(0, 7)
        counts = [(rng.randint(0, most), rng.randint(0, most)) for _ in range(rng.randint(1, 90))]
        days = period(Activity(tickets=done, failures=failed) for done, failed in counts)
        chart = daily_chart(days, {"tickets": "processed", "failures": "failed"})
        values = [value for pair in counts for value in pair if value]
        heights = [
            bar.height
            for _, bar in sorted(zip(values, chart.bars, strict=True), key=lambda p: p[0])
        ]
        assert heights == sorted(heights)
        assert all(bar.y >= -1 and bar.x + chart.bar_width <= 100 for bar in chart.bars)


def test_a_day_without_questions_differs_from_one_that_found_no_fix():
    days = period([Activity(), Activity(questions=4), Activity(questions=4, questions_with_fix=3)])
    chart = daily_chart(days, {"fix_rate": "found a fix"}, as_rate=True)
    assert [bar.title for bar in chart.bars] == ["2 Mar: 0% found a fix", "3 Mar: 75% found a fix"]
