from quotedispatch import Upload

PRICES = Upload("rates.csv", b"Weight (kg),Zone 1,Zone 2\n1,5.5,6.5\n2,7.5,8.5\n5,9.5,11.5")
RANGES = [f"{tens}0000-{tens}9999,{1 + tens % 2}" for tens in range(1, 10)]
CHART = Upload("zones.csv", "\n".join(["Postcode,Zone", *RANGES]).encode())


def test_a_chart_of_no_country_is_asked_about_and_prices_no_other(dispatch):
    asked = dispatch.run(PRICES, companions=[CHART], currency="EUR")
    (question,) = asked.questions
    assert (question.kind, question.suggested) == ("destination", None)
    run = dispatch.answer(asked.run_id, {question.key: "Germany"}).run_id
    prices = [dispatch.rate(run, country, "1kg", postcode="75001").price for country in ("DE", "FR")]
    assert [price and str(price) for price in prices] == ["6.50", None]
