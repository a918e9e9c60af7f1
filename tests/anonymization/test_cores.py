import os

import pytest

from anonymization.cores import helper_core, staying_off


def test_a_thread_leaves_the_helpers_core_and_gets_it_back_after_a_failure():
    cores, core = os.sched_getaffinity(0), helper_core()
    assert core in cores
    with pytest.raises(RuntimeError), staying_off(core):
        meanwhile = os.sched_getaffinity(0)
        raise RuntimeError
    assert core not in meanwhile or cores == {core}
    assert os.sched_getaffinity(0) == cores


def test_a_thread_keeps_its_only_core():
    cores, core = os.sched_getaffinity(0), helper_core()
    os.sched_setaffinity(0, {core})
    try:
        with staying_off(core):
            assert os.sched_getaffinity(0) == {core}
    finally:
        os.sched_setaffinity(0, cores)
