from django.urls import path

from webapp.views import api, compare, jobs_api, pages, pastes, rooms, uploads

urlpatterns = [
    path("", pastes.home, name="home"),
    path("pastes", pastes.paste),
    path("why", pastes.why),
    path("share", pastes.share, name="share"),
    path("csv", pastes.as_csv, name="csv"),
    path("compare", compare.page, name="compare"),
    path("lessons/<slug:lesson>", compare.page, name="lesson"),
    path("classroom", rooms.classroom, name="classroom"),
    path("join", rooms.join, name="join"),
    path("rooms/<slug:code>", rooms.room, name="room"),
    path("rooms/<slug:code>/updates", rooms.updates),
    path("rooms/<slug:code>/picks", rooms.picks),
    path("rooms/<slug:code>/steer", rooms.steer),
    path("model", pages.model_card, name="model"),
    path("privacy", pages.privacy, name="privacy"),
    path("status", pages.status),
    path("live", pages.live),
    path("ready", pages.ready),
    path("upload", uploads.upload, name="upload"),
    path("r/<slug:token>", pastes.result, name="result"),
    path("r/<slug:token>/updates", pastes.updates),
    path("r/<slug:token>/delete", pastes.delete, name="delete"),
    path("r/<slug:token>/columns", uploads.columns, name="columns"),
    path("r/<slug:token>/cancel", uploads.cancel, name="cancel"),
    path("r/<slug:token>/texts", uploads.texts),
    path("r/<slug:token>/texts/<int:number>", uploads.text),
    path("r/<slug:token>/insights", uploads.insights),
    path("api/v1/openapi.json", api.description, name="openapi"),
    path("api/v1/predict", api.predict),
    path("api/v1/jobs", jobs_api.create),
    path("api/v1/jobs/<slug:token>", jobs_api.job, name="job"),
    path("api/v1/jobs/<slug:token>/cancel", jobs_api.cancel),
    path("api/v1/jobs/<slug:token>/download", jobs_api.download, name="download"),
]

handler400 = handler403 = handler404 = "webapp.views.refusals.refuse"
