"""The engines that can act as a judge, each behind `core.judge.Judge`."""
