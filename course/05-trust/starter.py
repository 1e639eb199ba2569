def spot_check(verdicts, labels):
    return {"agreement": None, "false_passes": []}  # TODO


def pick_judge(author, candidates):
    return candidates[0]  # TODO


def is_sliding(pass_rates, floor, nights=3):
    return pass_rates[-1] < floor  # TODO: this panics after one bad night.


CLAIMS = {
    "week": "A week has seven days.",
    "water": "Ice is frozen water.",
    "sum": "17 x 24 is 398.",
    "capital": "Sydney is the capital of Australia.",
}
LABELS = {"week": True, "water": True, "sum": False, "capital": False}
SAMPLE_VERDICTS = {"week": True, "water": True, "sum": True, "capital": False}


def live_verdicts():
    verdicts = {}
    for case_id, claim in CLAIMS.items():
        reply = call_model(f"{claim} Is that true? Say Yes or No.", max_tokens=3)
        word = reply.strip().lower()
        if word.startswith(("yes", "no")):  # Anything else is a grading error.
            verdicts[case_id] = word.startswith("yes")
    return verdicts


LIVE = False

if __name__ == "__main__":
    if LIVE:
        print(spot_check(live_verdicts(), LABELS))
    else:
        print("Sample judge:", spot_check(SAMPLE_VERDICTS, LABELS))

    print("Judge:", pick_judge("Llama-3B", ["llama-70B", "Qwen-4B"]))

    for rates in ([0.92, 0.90, 0.94, 0.78], [0.92, 0.84, 0.82, 0.80]):
        print(rates, "sliding:", is_sliding(rates, floor=0.85))
