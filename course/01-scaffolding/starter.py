def build_judge_prompt(answer, rubric):
    return "TODO: the prompt"


def parse_judge_scores(text):
    return []  # TODO


def aggregate(scores, threshold=3):
    return {"mean": 0.0, "pass_rate": 0.0}  # TODO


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
