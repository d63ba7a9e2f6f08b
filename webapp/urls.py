from django.urls import path

from webapp.views import api, jobs_api, pages, uploads

urlpatterns = [
    path("", pages.home, name="home"),
    path("model", pages.model_card, name="model"),
    path("status", pages.status),
    path("pastes", pages.paste),
    path("upload", uploads.upload, name="upload"),
    path("r/<slug:token>", pages.result, name="result"),
    path("r/<slug:token>/updates", pages.updates),
    path("r/<slug:token>/delete", pages.delete, name="delete"),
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

handler400 = "webapp.views.pages.bad_request"
handler404 = "webapp.views.pages.not_found"
