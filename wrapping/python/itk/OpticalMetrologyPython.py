"""What the itk package loads when one of OpticalMetrology's names is first used."""

from itk_opticalmetrology._abi import verify_itk

verify_itk()

from itk_opticalmetrology._functions import public_names  # noqa: E402

globals().update(public_names())
swig: dict[str, object] = {}
