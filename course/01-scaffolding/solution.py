import re


def build_judge_prompt(answer, rubric):
    items = [f"{n}. {item}" for n, item in enumerate(rubric, start=1)]
    parts = [
        "You are a strict grader. Score the answer against the rubric.",
        "RUBRIC:\n" + "\n".join(items),
        "ANSWER:\n" + answer,
        "For each rubric item, reply on its own line as 'score: N/5'.",
    ]
    return "\n\n".join(parts)


def parse_judge_scores(text):
    found = re.findall(r"\bscore: (\d)/5\b", text, re.IGNORECASE)
    return [int(digit) for digit in found]


def aggregate(scores, threshold=3):
    if not scores:
        return {"mean": 0.0, "pass_rate": 0.0}
    passed = sum(score >= threshold for score in scores)
    return {
        "mean": round(sum(scores) / len(scores), 4),
        "pass_rate": round(passed / len(scores), 4),
    }


LIVE = False

if __name__ == "__main__":
    rubric = ["Is it factually correct?", "Is it concise?"]
    prompt = build_judge_prompt("Paris. It is lovely in spring.", rubric)
    print(prompt, "\n")

    if LIVE:
        verdict = call_model(prompt, max_tokens=80)
    else:
        verdict = "1. Right. Score: 5/5\n2. Chatty. score: 2/5"
        print(f"Sample verdict:\n{verdict}\n")

    scores = parse_judge_scores(verdict)
    print("Scores:", scores)
    print("Summary:", aggregate(scores))
