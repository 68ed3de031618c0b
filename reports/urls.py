from django.urls import path

from reports import api, monitoring

urlpatterns = [
    path("api/v1/reports/", api.AllReports.as_view()),
    path("api/v1/reports/<str:name>/", api.OneReport.as_view()),
    path("api/v1/exports/<int:id>/", api.OneExport.as_view(), name="export"),
    path("api/v1/checkpoints/", api.AllCheckpoints.as_view()),
    path("api/v1/checkpoints/<int:id>/", api.OneCheckpoint.as_view()),
    path("api/v1/public-key/", api.PublicKey.as_view()),
    path("metrics/", monitoring.metrics),
]
