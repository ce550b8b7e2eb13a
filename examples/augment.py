"""Random voices for training data, made in worker processes.

python examples/augment.py speech/ augmented/ --copies 4 --seed 1
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import pyvt


def random_voice(random: np.random.Generator, seconds: float) -> pyvt.Processor:
    """Another speaker, whose pitch also wanders. The words keep their times, so labels hold."""
    times = np.arange(0, seconds + 1, 0.5)
    semitones = random.uniform(-5, 5) + random.uniform(-1, 1, len(times))
    return pyvt.Chain(
        [
            pyvt.PitchShift(pyvt.Curve(times, semitones), range_ratio=random.uniform(0.6, 1.4)),
            pyvt.FormantShift(2 ** random.uniform(-0.2, 0.2)),
            pyvt.Roughness(random.uniform(0, 0.2)),
            pyvt.Limiter(),
        ]
    )


def augment(source: Path, folder: Path, copies: int, seed: np.random.SeedSequence) -> None:
    audio, rate = pyvt.read(source)
    random = np.random.default_rng(seed)
    for copy in range(copies):
        voice = random_voice(random, len(audio) / rate)
        pyvt.write(folder / f"{source.name}.{copy}.wav", voice(audio, rate), rate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder of WAV and FLAC files")
    parser.add_argument("output", type=Path, help="a new folder")
    parser.add_argument("--copies", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    if not args.speech.is_dir() or args.output.exists():
        parser.error("speech must be a folder, and output mustn't exist yet")
    sources = sorted(p for p in args.speech.iterdir() if p.suffix.lower() in (".wav", ".flac"))
    args.output.mkdir(parents=True)
    # A seed for each file, not each worker: the result is the same however the work is shared.
    seeds = np.random.SeedSequence(args.seed).spawn(len(sources))
    with ProcessPoolExecutor(args.workers) as workers:
        jobs = [
            workers.submit(augment, source, args.output, args.copies, seed)
            for source, seed in zip(sources, seeds, strict=True)
        ]
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main()
