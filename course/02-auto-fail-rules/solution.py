def names_company_first(answer):
    before, name, _ = answer.partition("Acme Inc.")
    return bool(name) and not any(mark in before for mark in ".!?")


def grade(answer, rubrics, judge):
    if not names_company_first(answer):
        return {"passed": False, "failed": ["company name"]}
    failed = [name for name in rubrics if not judge(rubrics[name], answer)]
    return {"passed": not failed, "failed": failed}


RUBRICS = {
    "policy": "Does it say that refunds are given within 30 days?",
    "tone": "Is it polite to the customer?",
}
ANSWERS = [
    "Acme Inc. refunds within 30 days. Thank you for asking!",
    "Acme Inc. is delighted to refund you for 90 days. Thank you!",
    "Thank you for asking. Acme Inc. refunds within 30 days.",
]


def sample_judge(question, answer):
    """A stand-in that only looks for a phrase."""
    print("  sample judge asked:", question)
    return ("30 days" if "refunds" in question else "Thank") in answer


def live_judge(question, answer):
    prompt = f"Reply: {answer}\n\n{question} Say Yes or No."
    return call_model(prompt, max_tokens=3).strip().lower().startswith("yes")


LIVE = False

if __name__ == "__main__":
    judge = live_judge if LIVE else sample_judge
    for answer in ANSWERS:
        print(answer)
        print(" ", grade(answer, RUBRICS, judge))
