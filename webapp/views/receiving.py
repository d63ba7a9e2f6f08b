"""Receives an uploaded file."""

import tempfile
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler

from webapp.scheduling import let_others_pass

_SMALL_BYTES = 2**20


class UnnamedFileUploadHandler(FileUploadHandler):
    """An upload handler whose file has no name. Django's own would outlive a killed process."""

    def new_file(self, *arguments: Any, **more: Any) -> None:
        super().new_file(*arguments, **more)
        self.file = tempfile.TemporaryFile()  # noqa: SIM115  # Django closes it.

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if start > _SMALL_BYTES:
            let_others_pass()
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        self.file.seek(0)
        return UploadedFile(self.file, self.file_name, self.content_type, file_size)
