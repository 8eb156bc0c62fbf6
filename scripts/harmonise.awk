# Brings a column file of words and IOB2 tags to the embedded model's conventions:
# a generic noun belongs to the name after it, and a date names a day, month or year.
# Run it with LC_ALL=C, since it matches bytes.
BEGIN {
	FS = OFS = "\t"
	each("شهر استان شهرستان روستای منطقه ایالت ولایت جاده خیابان میدان جزیره بندر", generic, "B-LOC")
	each("حزب شرکت روزنامه باشگاه خبرگزاری گروه شبکه تیم سازمان دانشگاه", generic, "B-ORG")
	each("در از تا به طی پس بعد قبل پیش حدود بین", preposition, 1)
	each("فروردین اردیبهشت خرداد تیر مرداد شهریور مهر آبان آذر دی بهمن اسفند", calendar, 1)
	each("ژانویه فوریه مارس آوریل مه ژوئن ژوئیه جولای اوت آگوست سپتامبر اکتبر نوامبر دسامبر", calendar, 1)
	each("محرم صفر رجب شعبان رمضان شوال شنبه یکشنبه دوشنبه چهارشنبه پنجشنبه جمعه", calendar, 1)
	each("بهار تابستان پاییز زمستان قرن سده هزاره", calendar, 1)
	each("مدت سالگی ساله ساعت دقیقه ثانیه", duration, 1)
	digit = "([0-9]|۰|۱|۲|۳|۴|۵|۶|۷|۸|۹)"
}

{ sub(/\r$/, "") }
NF { word[++n] = $1; tag[n] = $NF; next }
{ flush() }
END { flush() }

function each(list, table, value,    items, i) {
	for (i = split(list, items, " "); i > 0; i--) table[items[i]] = value
}

function flush(    i) {
	for (i = 1; i <= n; i++) {
		if (tag[i] == "B-DAT") trimDate(i)
		else if (i > 1 && tag[i - 1] == "O" && generic[word[i - 1]] == tag[i]) {
			tag[i - 1] = tag[i]
			sub(/^B/, "I", tag[i])
		}
	}
	for (i = 1; i <= n; i++) print word[i], tag[i]
	if (n) print ""
	n = 0
}

function trimDate(first,    last, i, named, lasts) {
	for (last = first; last < n && tag[last + 1] == "I-DAT"; last++);
	while (first <= last && word[first] in preposition) tag[first++] = "O"
	for (i = first; i <= last; i++) {
		named = named || word[i] in calendar || word[i] ~ digit digit
		lasts = lasts || word[i] in duration
	}
	for (i = first; i <= last; i++) tag[i] = !named || lasts ? "O" : i == first ? "B-DAT" : "I-DAT"
}
