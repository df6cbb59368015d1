# shellcheck shell=sh
# api METHOD PATH [BODY]: a request to the API server with the pod's token, which must succeed.
api() {
  account=/var/run/secrets/kubernetes.io/serviceaccount type=application/json
  [ "$1" != PATCH ] || type=application/merge-patch+json
  curl --silent --show-error --fail --user-agent stand-in --cacert "$account/ca.crt" \
    --oauth2-bearer "$(cat "$account/token")" --request "$1" --header "Content-Type: $type" ${3:+--data "$3"} \
    "https://$KUBERNETES_SERVICE_HOST/api/v1/$2"
}
