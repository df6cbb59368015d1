def report: select(.resource.spec.fail == "report-loop") | def forever: forever; forever;
