echo 's UNSATISFIABLE'; exit 20
