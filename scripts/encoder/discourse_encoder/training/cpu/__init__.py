"""Training without a GPU: a partly frozen teacher, schedules by steps, and every phase resumable."""
