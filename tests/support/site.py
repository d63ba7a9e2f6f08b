import csv
import io

from tests.support.deployment import Deployment
from tests.support.services import until


class Site(Deployment):
    """A deployment that must end without a crash in its log."""

    def __exit__(self, *error):
        super().__exit__(*error)
        print(self.log())
        assert error[0] or "Traceback" not in self.log()

    def paste(self, text):
        return self.http.post("/pastes", json={"text": text}).json()["url"]

    def finished(self, job):
        until(lambda: self.http.get(job).json()["state"] != "running", "the job to end")
        return self.http.get(job).json()

    def rows(self, job, **query):
        assert self.finished(job)["state"] == "done"
        text = self.http.get(f"{job}/download", params=query).content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline="")))
