"""Linear programs, solved by HiGHS. scipy has it too, but takes half a second to load."""

from dataclasses import dataclass

import highspy
import numpy as np
from numpy.typing import NDArray

from oichokabu.strategy.space import Floats

_OPTIONS: dict[str, bool | str | float] = {
    "output_flag": False,
    "solver": "simplex",
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
}


@dataclass(frozen=True)
class Sparse:
    """A matrix, as a list of its entries."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    values: Floats
    shape: tuple[int, int]

    def __matmul__(self, vector: Floats) -> Floats:
        sums = np.bincount(self.rows, self.values * vector[self.columns], self.shape[0])
        return sums.astype(float)

    def __neg__(self) -> "Sparse":
        return Sparse(self.rows, self.columns, -self.values, self.shape)

    def transposed(self) -> "Sparse":
        return Sparse(self.columns, self.rows, self.values, self.shape[::-1])

    def beside_identity(self) -> "Sparse":
        (height, width), each = self.shape, np.arange(self.shape[0])
        parts = (self.rows, each), (self.columns, width + each)
        rows, columns = map(np.concatenate, parts)
        return Sparse(
            rows, columns, np.append(self.values, np.ones(height)), (height, width + height)
        )


def minimize(
    cost: Floats, bounds: tuple[Floats, Floats], matrix: Sparse, row_bounds: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    """The x within `bounds` of least `cost @ x`, with `matrix @ x` within `row_bounds`.

    With it comes each row's dual value.
    """
    program, order = highspy.HighsLp(), np.argsort(matrix.columns, kind="stable")
    program.num_row_, program.num_col_ = matrix.shape
    program.col_cost_ = cost
    program.col_lower_, program.col_upper_ = bounds
    program.row_lower_, program.row_upper_ = row_bounds
    entries = program.a_matrix_
    entries.start_ = np.searchsorted(matrix.columns[order], np.arange(matrix.shape[1] + 1))
    entries.index_, entries.value_ = matrix.rows[order], matrix.values[order]
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in _OPTIONS.items():
        solver.setOptionValue(name, value)
    solver.passModel(program)
    solver.run()
    if (status := solver.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
        raise ArithmeticError(f"a linear program failed: {solver.modelStatusToString(status)}")
    found = solver.getSolution()
    return np.array(found.col_value), np.array(found.row_dual)
