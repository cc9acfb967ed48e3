import pytest

from coterie.runtime.threads import share_out, using


@pytest.mark.parametrize("count", [1, 3])
def test_shared_out_work_is_done_once_each_and_comes_back_in_order(count):
    done = []
    with using(count):
        assert share_out(lambda item: done.append(item) or -item, range(500)) == [-item for item in range(500)]
        with pytest.raises(ZeroDivisionError):
            share_out(lambda item: 1 / (item - 400), range(500))
    assert sorted(done) == list(range(500))
