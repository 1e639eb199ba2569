def build_judge_prompt(answer, rubric):
    return "TODO: the prompt"


def parse_judge_scores(text):
    return []  # TODO


def aggregate(scores, threshold=3):
    return {"mean": 0.0, "pass_rate": 0.0}  # TODO


if __name__ == "__main__":
    answer = "Paris. It is also a lovely place to visit in the spring."
    prompt = build_judge_prompt(answer, ["Is it factually correct?", "Is it concise?"])
    print(prompt)

    source, verdict = "Sample", "1. Correct. Score: 5/5\n2. Too chatty. score: 2/5"
    # source, verdict = "call_model's", call_model(prompt, max_tokens=80)
    print(f"\n{source} verdict:\n{verdict}\n")

    scores = parse_judge_scores(verdict)
    print("Scores:", scores)
    print("Summary:", aggregate(scores))
